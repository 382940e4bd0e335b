"""What teachers and pupils read once the marks are in the gradebook."""
