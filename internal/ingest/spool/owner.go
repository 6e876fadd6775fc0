package spool

import "os"

// ownerFile holds the identity of the install whose clicks these are.
const ownerFile = "install"

// Owner returns the install that the folder is marked for. A spool from before installs had an identity has none.
func (s *Spool) Owner() string {
	marked, _ := os.ReadFile(s.folder.path(ownerFile))
	return string(marked)
}

// SetOwner marks the folder for an install, now and whenever the mark goes missing. A full disk only delays that.
func (s *Spool) SetOwner(install string) {
	s.owner.Store(&install)
	_ = s.keepOwner() // Upkeep tries again, and logs a failure.
}

func (s *Spool) keepOwner() error {
	install := s.owner.Load()
	if install == nil || s.Owner() == *install {
		return nil
	}
	return os.WriteFile(s.folder.path(ownerFile), []byte(*install), 0o600)
}
