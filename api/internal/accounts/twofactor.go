package accounts

import (
	"context"
	"net/http"
	"strings"

	qr "github.com/piglig/go-qr"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
)

// ProofRequest shows that the caller is the account's user.
type ProofRequest struct {
	Password string `json:"password,omitempty" doc:"May be left out within 10 minutes of a single sign-on."`
	Code     string `json:"code,omitempty" doc:"From the authenticator app, or a recovery code. Needed once two-factor codes are on."`
}

func (p ProofRequest) proof(caller rest.Caller) account.Proof {
	return account.Proof{Password: p.Password, Code: p.Code, From: caller.IP}
}

// CodeRequest gives a two-factor code.
type CodeRequest struct {
	Code string `json:"code"`
}

// NewTOTP is a secret for an authenticator app.
type NewTOTP struct {
	URI string   `json:"uri" doc:"An otpauth address, which holds the secret."`
	QR  []string `json:"qr" doc:"The rows of its QR code, with 1 for a dark square and 0 for a light one."`
}

// RecoveryCodes stand in for a lost phone.
type RecoveryCodes struct {
	RecoveryCodes []string `json:"recovery_codes" doc:"Each is good once. They are shown only now."`
}

type withProof struct{ Body ProofRequest }

func (h Routes) mountTwoFactor(r *rest.Router) {
	const tag = "Account"
	rest.Handle(r, rest.User, rest.Route(tag, "POST /me/totp", http.StatusOK, "beginTOTP", "Start setting up an authenticator app"), h.beginTOTP)
	rest.Handle(r, rest.User, rest.Route(tag, "PUT /me/totp", http.StatusOK, "confirmTOTP", "Turn two-factor codes on, and end your other sessions"),
		func(ctx context.Context, caller rest.Caller, in *struct{ Body CodeRequest }) (*rest.Reply[RecoveryCodes], error) {
			return showCodes(h.Accounts.ConfirmTwoFactor(ctx, caller.Actor, in.Body.Code))
		})
	rest.Handle(r, rest.User, rest.Route(tag, "DELETE /me/totp", http.StatusNoContent, "endTOTP", "Turn two-factor codes off"),
		func(ctx context.Context, caller rest.Caller, in *withProof) (*nothing, error) {
			return nil, h.Accounts.EndTwoFactor(ctx, caller.Actor, in.Body.proof(caller))
		})
	rest.Handle(r, rest.User, rest.Route(tag, "POST /me/recovery-codes", http.StatusOK, "renewRecoveryCodes", "Replace your recovery codes"),
		func(ctx context.Context, caller rest.Caller, in *withProof) (*rest.Reply[RecoveryCodes], error) {
			return showCodes(h.Accounts.RenewRecoveryCodes(ctx, caller.Actor, in.Body.proof(caller)))
		})
	rest.Handle(r, rest.Admin, rest.Route("Admin", "DELETE /admin/users/{id}/totp", http.StatusNoContent, "removeTOTP", "Turn a user's two-factor codes off"),
		func(ctx context.Context, caller rest.Caller, in *byID) (*nothing, error) {
			return nil, h.Accounts.RemoveTwoFactor(ctx, caller.Actor, rest.ParseID(in.ID))
		})
}

func showCodes(codes []string, err error) (*rest.Reply[RecoveryCodes], error) {
	return &rest.Reply[RecoveryCodes]{Body: RecoveryCodes{RecoveryCodes: codes}}, err
}

// beginTOTP sends the QR code along, since an image's address would be a way to read the secret without the password.
func (h Routes) beginTOTP(ctx context.Context, caller rest.Caller, in *withProof) (*rest.Reply[NewTOTP], error) {
	uri, err := h.Accounts.BeginTwoFactor(ctx, caller.Actor, in.Body.proof(caller))
	if err != nil {
		return nil, err
	}
	code, err := qr.EncodeText(uri, qr.Medium)
	if err != nil {
		return nil, err
	}
	rows := make([]string, code.Size())
	for y := range rows {
		var row strings.Builder
		for x := range code.Size() {
			if code.Module(x, y) {
				row.WriteByte('1')
			} else {
				row.WriteByte('0')
			}
		}
		rows[y] = row.String()
	}
	return &rest.Reply[NewTOTP]{Body: NewTOTP{URI: uri, QR: rows}}, nil
}
