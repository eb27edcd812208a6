"""Gets Firefox's source into a tree, and moves that tree to newer releases."""
