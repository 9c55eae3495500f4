package model

// CautionBelowOne stands on so many bumps that a description says it with the step, and not among the cautions.
const CautionBelowOne = "Below 1.0, a minor step may break things: read the release notes."
