# The one grant of the part `calls`, for OPA.
package docket

default allow := false

allow if {
	input.agent == "payer"
	input.tool == "pay"
	input.args.amount <= 1000
}
