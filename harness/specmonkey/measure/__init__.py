"""The main job: from a request to a run folder. It joins the stages, and prints nothing."""
