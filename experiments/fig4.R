# Every posterior behind Figure 2.
replicates_figure("fig4", "kingman")
