# Each model in the words of both programs, with the same priors.

# The paper's binary model. MrBayes' binary type takes no population size, so it gets A and C.
cell_model <- function(prior, rate) {
  lengths <- if (prior == "kingman") {
    sprintf("brlenspr=clock:coalescence popsizepr=fixed(1) clockratepr=fixed(%s)", rate)
  } else {
    sprintf("brlenspr=unconstrained:exp(%s)", 1 / rate)
  }
  list(
    name = "cell",
    coppice = c(
      "--model", "JC2", "--prior", prior, "--param", paste0("rate=", rate),
      if (prior == "uniform") c("--param", "branch=exp(1)")
    ),
    mrbayes = c(
      "lset ploidy=haploid", "prset statefreqpr=fixed(0.499999,0.499999,0.000001,0.000001)",
      paste("prset", lengths)
    )
  )
}

default_priors <- "brlenspr=unconstrained:gammadir(1,0.1,1,1) shapepr=exp(1)"

named_models <- list(
  jc = list(
    coppice = c("--model", "JC", "--param", "branch=exp(10)"),
    mrbayes = "prset statefreqpr=fixed(equal) brlenspr=unconstrained:exp(10)"
  ),
  gtr = list(
    coppice = c("--model", "GTR+G4"),
    mrbayes = c("lset nst=6 rates=gamma", paste("prset", default_priors))
  ),
  protein = list(
    coppice = c("--model", "LG+G4", "--seqtype", "aa"),
    mrbayes = c("lset rates=gamma", paste("prset aamodelpr=fixed(lg)", default_priors))
  ),
  partitioned = list(
    coppice = c("--model", "GTR+G4", "--partitions", "codon"),
    mrbayes = c(
      sprintf("charset p%d = %d-.\\3", 1:3, 1:3), "partition codon = 3: p1, p2, p3",
      "set partition=codon", "lset applyto=(all) nst=6 rates=gamma",
      "unlink statefreq=(all) revmat=(all) shape=(all)",
      paste("prset applyto=(all) ratepr=variable", default_priors)
    )
  )
)

named_model <- function(name) {
  if (!name %in% names(named_models)) {
    refuse("There is no model ", name, ". Choose from ", toString(names(named_models)), ".")
  }
  c(list(name = name), named_models[[name]])
}
