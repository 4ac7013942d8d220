"""Groups of flags that several commands take."""
