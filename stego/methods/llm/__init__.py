"""Covers that read like a person's, sampled from a pretrained transformer."""
