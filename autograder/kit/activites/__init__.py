"""Les dessins, et le socle des activités."""
