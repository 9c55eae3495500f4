package config

import "go.yaml.in/yaml/v3"

// Switch is true or false as the user wrote it, or left to what the repository shows.
type Switch uint8

// The states of a Switch.
const (
	Unset Switch = iota
	Off
	On
)

// UnmarshalYAML takes what a bool does.
func (s *Switch) UnmarshalYAML(node *yaml.Node) error {
	var isOn bool
	err := node.Decode(&isOn)
	if *s = Off; isOn {
		*s = On
	}
	return err
}
