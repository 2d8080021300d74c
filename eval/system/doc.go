// Package system tests system mode in a guest that boots real systemd.
//
// Run it with "make test-system". The test binary is copied into the guest and
// runs there once in each boot. Nothing is installed on the host.
package system
