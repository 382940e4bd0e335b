"""Les mots d’un verdict : un cas, un essai, un piège, et la façon de les dire à l’élève."""
