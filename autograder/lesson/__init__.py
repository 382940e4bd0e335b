"""The live lesson: hands the site out, takes copies in."""
