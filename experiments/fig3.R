# Mean support for the true unrooted topology under the uniform prior.
curves_figure("fig3", "uniform")
