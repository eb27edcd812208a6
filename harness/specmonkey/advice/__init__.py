"""Which preset to ship: `trials` runs a workload under each, and `choice` judges the records."""
