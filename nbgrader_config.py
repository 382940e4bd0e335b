"""Lets nbgrader's own commands release this course as `dicos generer` does."""

from autograder.authoring.preprocessors import configure_release

c = get_config()  # noqa: F821
c.CourseDirectory.source_directory = "corrections"
c.CourseDirectory.release_directory = "notebooks"
configure_release(c, with_gradebook=False)
