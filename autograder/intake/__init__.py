"""Archives and class lists in, copies out."""
