"""What a teacher hands out: archives, paper, pages and a site."""
