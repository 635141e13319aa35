"""The hide, reveal and job pages."""
