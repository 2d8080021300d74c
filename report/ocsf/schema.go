package ocsf

import (
	"tracekit/reconcile"
	"tracekit/sensor"
)

// The parts of the schema that are used, under the schema's own names.

type class struct {
	uid            int
	name, category string
}

var (
	fileActivity     = class{1001, "File System Activity", "System Activity"}
	processActivity  = class{1007, "Process Activity", "System Activity"}
	detectionFinding = class{2004, "Detection Finding", "Findings"}
	networkActivity  = class{4001, "Network Activity", "Network Activity"}
)

type activity struct {
	id   int
	name string
}

// other is the id of an activity that the schema does not list.
const other = 99

type severity struct {
	SeverityID int    `json:"severity_id"`
	Severity   string `json:"severity"`
}

var severities = map[string]severity{
	"informational": {1, "Informational"}, "low": {2, "Low"}, "medium": {3, "Medium"}, "high": {4, "High"},
}

type event struct {
	header
	details
}

// A header is what an event shares with many others.
type header struct {
	CategoryUID  int    `json:"category_uid"`
	CategoryName string `json:"category_name"`
	ClassUID     int    `json:"class_uid"`
	ClassName    string `json:"class_name"`
	ActivityID   int    `json:"activity_id"`
	ActivityName string `json:"activity_name"`
	TypeUID      int    `json:"type_uid"`
	severity
	Metadata metadata `json:"metadata"`
	Device   device   `json:"device"`
}

type details struct {
	Time    int64  `json:"time"`
	Message string `json:"message,omitempty"`
	Count   uint64 `json:"count,omitempty"`
	objects

	LaunchTypeID int        `json:"launch_type_id,omitempty"`
	ExitCode     *int       `json:"exit_code,omitempty"`
	FileResult   *file      `json:"file_result,omitempty"`
	IsAlert      bool       `json:"is_alert,omitempty"`
	FindingInfo  *finding   `json:"finding_info,omitempty"`
	Evidences    []evidence `json:"evidences,omitempty"`
	// What is unmapped is a verdict's words, or else the effect, which writes itself.
	Unmapped *unmapped `json:"unmapped,omitempty"`
	effect   *sensor.Effect
}

// objects are what an activity and a piece of evidence both have.
type objects struct {
	Actor          *actor      `json:"actor,omitempty"`
	Process        *process    `json:"process,omitempty"`
	File           *file       `json:"file,omitempty"`
	SrcEndpoint    *endpoint   `json:"src_endpoint,omitempty"`
	DstEndpoint    *endpoint   `json:"dst_endpoint,omitempty"`
	ConnectionInfo *connection `json:"connection_info,omitempty"`
}

type evidence struct {
	Name string `json:"name"`
	objects
	Data *sensor.Effect `json:"data"`
}

type unmapped struct {
	Verdict string           `json:"verdict,omitempty"`
	Label   reconcile.Label  `json:"label,omitempty"`
	Reason  reconcile.Reason `json:"reason,omitempty"`
	Call    string           `json:"call,omitempty"`
	Tool    string           `json:"tool,omitempty"`
	Said    string           `json:"said,omitempty"`
	Did     string           `json:"did,omitempty"`
	Notes   []string         `json:"notes,omitempty"`
}

type metadata struct {
	Version        string    `json:"version"`
	Product        product   `json:"product"`
	Profiles       [1]string `json:"profiles"`
	CorrelationUID string    `json:"correlation_uid,omitempty"`
}

type product struct {
	Name       string `json:"name"`
	VendorName string `json:"vendor_name"`
	Version    string `json:"version,omitempty"`
}

type device struct {
	TypeID   int    `json:"type_id"`
	Name     string `json:"name"`
	Hostname string `json:"hostname,omitempty"`
}

type actor struct {
	AppName string   `json:"app_name,omitempty"`
	Process *process `json:"process,omitempty"`
	Session *named   `json:"session,omitempty"`
	User    *named   `json:"user,omitempty"`
}

// named is a user or a session.
type named struct {
	UID string `json:"uid"`
}

type process struct {
	PID              uint32   `json:"pid"`
	UID              string   `json:"uid,omitempty"`
	Name             string   `json:"name,omitempty"`
	CmdLine          string   `json:"cmd_line,omitempty"`
	WorkingDirectory string   `json:"working_directory,omitempty"`
	File             *file    `json:"file,omitempty"`
	ParentProcess    *process `json:"parent_process,omitempty"`
}

// The types of file that an effect shows. Zero is unknown.
const (
	folder       = 2
	symbolicLink = 7
)

type file struct {
	Name   string `json:"name"`
	Path   string `json:"path,omitempty"`
	TypeID int    `json:"type_id"`
}

type endpoint struct {
	IP   string `json:"ip,omitempty"`
	Port uint16 `json:"port,omitempty"`
	Name string `json:"name,omitempty"`
}

// The directions of a connection.
const (
	inbound  = 1
	outbound = 2
)

type connection struct {
	DirectionID  int    `json:"direction_id"`
	ProtocolName string `json:"protocol_name,omitempty"`
}

type finding struct {
	UID      string   `json:"uid"`
	Title    string   `json:"title"`
	Desc     string   `json:"desc,omitempty"`
	Types    []string `json:"types"`
	Analytic analytic `json:"analytic"`
}

// The types of analytic.
const (
	byRule      = 1
	byBehaviour = 2
)

type analytic struct {
	Name   string `json:"name"`
	TypeID int    `json:"type_id"`
}
