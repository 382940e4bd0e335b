"""The teacher's one web application."""
