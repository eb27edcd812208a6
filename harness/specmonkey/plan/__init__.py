"""Arms and their seeded order. Pure: it starts nothing and reads no file."""
