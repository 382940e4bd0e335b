"""The class folder: copies, who wrote them, the teacher's choices, nbgrader's gradebook."""
