"""The practice series: `corrections/entrainement` is written from here."""
