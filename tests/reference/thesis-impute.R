# Run by thesis.R, in an R that has missMDA. Writes data/gaps.csv and data/wide-gaps.csv, filled, as JSON.
filled <- function(name, scale) {
  x <- as.matrix(read.csv(file.path("data", name)))
  unname(missMDA::imputePCA(x, ncp = 3, scale = scale, threshold = 1e-14, maxiter = 1e5)$completeObs)
}
both <- function(name) list(correlation = filled(name, TRUE), covariance = filled(name, FALSE))
cat(jsonlite::toJSON(sapply(c("gaps.csv", "wide-gaps.csv"), both, simplify = FALSE), digits = NA))
