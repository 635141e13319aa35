"""Covers that read like a person's, sampled from a pretrained transformer. docs/format-llm.md is the format."""

from stego.methods.llm.model import LlmModel

__all__ = ["LlmModel"]
