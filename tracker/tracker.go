// Package tracker groups the pins of a tree into components, and plans their bumps.
//
// [Check] gives a plan, [Plan.Trace] and [Plan.Rewrite] the files as its bumps leave
// them, and package worktree puts those on disk. [Scan] needs no network.
package tracker
