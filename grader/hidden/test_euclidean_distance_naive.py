from hidden.distances import *  # noqa: F403
