"""Our files and the series: laying them over Firefox's source, and taking changes back."""
