package companion

import "github.com/bumper/bumper/manifests/internal/reason"

// Independence says why the line need not follow the pin, even if it once took the same step.
func (f Finding) Independence() reason.Reason { return f.independent }
