# Every posterior behind Figure 3.
replicates_figure("fig5", "uniform")
