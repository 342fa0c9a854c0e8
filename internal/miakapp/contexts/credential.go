package contexts

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
)

// The environment variables that choose a key.
const (
	EnvConfigDir = "MIAKAPP_CONFIG_DIR"
	EnvContext   = "MIAKAPP_CONTEXT"
	EnvHomeKey   = "MIAKAPP_HOME_KEY"
	EnvIssuer    = "MIAKAPP_ISSUER"
)

// HostedIssuer is the issuer of a key from the environment, unless EnvIssuer is set.
const HostedIssuer = "https://api.miakapp.com"

// Credential is a key that may be sent to a home's issuer.
type Credential struct {
	Key ident.Key
	// Context is empty for a key from the environment.
	Context string
}

// Choose returns the key for home: that of the named context, of EnvContext, of
// EnvHomeKey or of a stored context, in that order. The project file says where
// a key goes and may be anyone's, so a key of another issuer is refused here.
func Choose(getenv func(string) string, name string, home ident.Home) (Credential, error) {
	name = cmp.Or(name, getenv(EnvContext))
	if text := strings.TrimSpace(getenv(EnvHomeKey)); name == "" && text != "" {
		return fromEnvironment(text, cmp.Or(getenv(EnvIssuer), HostedIssuer), home)
	}
	store, err := Load(getenv)
	if err != nil {
		return Credential{}, err
	}
	if name == "" {
		names := store.NamesFor(home)
		if len(names) == 0 {
			return Credential{}, failure.Authorization.Errorf(
				fmt.Sprintf("Run `miakapp pair --issuer %s` with a code from the home's owner, or set %s and %s.", home.Issuer, EnvHomeKey, EnvIssuer),
				"there is no Home Key for %s", home)
		}
		name = names[0]
	}
	return store.credential(name, home)
}

func fromEnvironment(text, issuer string, home ident.Home) (Credential, error) {
	key, err := ident.ParseKey(text)
	if err != nil {
		return Credential{}, failure.Authorization.Errorf("Set it to the whole key, or unset it to use a paired context.", "%s is malformed: %w", EnvHomeKey, err)
	}
	if strings.TrimSuffix(issuer, "/") != home.Issuer {
		return Credential{}, failure.Authorization.Errorf(
			fmt.Sprintf("Correct control_plane in miakapp.yaml. Only if the key really is from there, set %s to it.", EnvIssuer),
			"%s belongs to %s, but the project names %s; the key was not sent", EnvHomeKey, issuer, home.Issuer)
	}
	return Credential{Key: key}, nil
}

func (s *Store) credential(name string, home ident.Home) (Credential, error) {
	context, err := s.Get(name)
	if err != nil {
		return Credential{}, err
	}
	if context.Home != home {
		return Credential{}, failure.Authorization.Errorf("Name a context of the project's home, or none; `miakapp context list` shows them.",
			"the context %q is for %s, but the project is for %s", name, context.Home, home)
	}
	if state := s.CredentialState(name); state != Stored {
		return Credential{}, failure.Authorization.Errorf(fmt.Sprintf("Run `miakapp context remove %s`, then `miakapp pair`.", name),
			"the Home Key of the context %q is %s", name, state)
	}
	return Credential{Key: s.keys[name], Context: name}, nil
}
