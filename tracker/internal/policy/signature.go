package policy

import (
	"cmp"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/model"
)

// gateSignatures refuses content that has no signature where the pinned content has one: an
// intruder who can push a tag often cannot sign it. It sees a signature, and verifies none.
func gateSignatures(c *model.Component, known Facts, v *verdict) (err error) {
	for _, upstream := range v.upstreams {
		isInRegistry := c.Kind == manifests.Image || c.Kind == manifests.Chart && !strings.Contains(upstream.Name, "://")
		if !isInRegistry || upstream.From.Digest == "" || upstream.To.Digest == "" || upstream.From.Digest == upstream.To.Digest {
			continue
		}
		wasSigned, failure := known.Signed(model.RepositoryOf(c, upstream.Name), upstream.From.Digest)
		if failure != nil {
			// Failing here would stop every image of a registry that cannot answer, signed or not.
			v.caution("The registry did not say whether the pinned version has a signature, so none was asked of the new one.")
		}
		if !wasSigned {
			continue
		}
		isSigned, failure := known.Signed(model.RepositoryOf(c, upstream.NewName), upstream.To.Digest)
		if err = cmp.Or(err, failure); failure == nil && !isSigned {
			v.refuse(c, upstream, model.PassedOver{Reason: model.ReasonUnsigned})
		}
	}
	return err
}
