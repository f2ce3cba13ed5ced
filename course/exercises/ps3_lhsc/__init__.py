"""Problem set 3: the leaky hockey stick classifier."""

from grader.exercises import Assignment

from . import applications, existence, gradient, loss, path, population

ASSIGNMENT = Assignment(
    "The leaky hockey stick classifier",
    [
        *loss.EXERCISES,
        *population.EXERCISES,
        *gradient.EXERCISES,
        *path.EXERCISES,
        *applications.EXERCISES,
        *existence.EXERCISES,
    ],
    data=applications.data_sets(),
    withheld=("sklearn", "scipy.optimize"),
)
