"""The raters' page, and who gets which item."""
