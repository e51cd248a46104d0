"""Exports of annotation tools, joined into one study of labels or of spans."""
