# Mean support for the true rooted topology under the Kingman prior.
curves_figure("fig2", "kingman")
