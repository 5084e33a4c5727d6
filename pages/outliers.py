from subspace_app.workbench import workbench

workbench("outliers")
