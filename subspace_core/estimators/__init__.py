"""The methods as scikit-learn estimators. They stand apart so that `run` need not import scikit-learn."""
