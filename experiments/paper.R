# All six figures. They share the two grids, so each posterior is sampled once.
for (figure in paste0("fig", 1:6)) run_experiment(figure)
