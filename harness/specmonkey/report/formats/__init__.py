"""Draws a report as HTML, Markdown, SVG, CSV or terminal text. Each does its own escaping."""
