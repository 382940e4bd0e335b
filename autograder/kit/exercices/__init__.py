"""Les sortes d’exercices, et le TP qui les réunit."""
