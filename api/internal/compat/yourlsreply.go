package compat

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"net/http"
	"regexp"

	"github.com/gin-gonic/gin"
)

// object keeps its fields in order, since clients read link_1 to link_10 as they come. A value is text or an object.
type object []pair

type pair struct {
	name  string
	value any
}

// MarshalJSON implements json.Marshaler. The names are ours, and need no escaping.
func (o object) MarshalJSON() ([]byte, error) {
	text := []byte("{")
	for i, p := range o {
		value, err := json.Marshal(p.value)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(text, `"`+p.name+`":`...), value...)
	}
	return append(text, '}'), nil
}

// MarshalXML implements xml.Marshaler.
func (o object) MarshalXML(e *xml.Encoder, start xml.StartElement) error {
	if start.Name.Local == "object" {
		start.Name.Local = "root"
	}
	err := e.EncodeToken(start)
	for _, p := range o {
		err = cmp.Or(err, e.EncodeElement(p.value, xml.StartElement{Name: xml.Name{Local: p.name}}))
	}
	return cmp.Or(err, e.EncodeToken(start.End()))
}

// yourlsReply is an answer in all of the formats that a client may ask for.
type yourlsReply struct {
	status int
	simple string
	fields object
}

var callbackName = regexp.MustCompile(`^[A-Za-z_$][\w$.]{0,200}$`)

func (r yourlsReply) write(c *gin.Context) {
	switch cmp.Or(c.Request.FormValue("format"), "xml") {
	case "xml":
		text, _ := xml.Marshal(r.fields) // Text always encodes.
		c.Data(r.status, "application/xml; charset=utf-8", append([]byte(xml.Header), text...))
	case "json":
		c.JSON(r.status, r.fields)
	case "jsonp":
		callback := cmp.Or(c.Request.FormValue("callback"), c.Request.FormValue("jsonp"))
		if !callbackName.MatchString(callback) {
			c.JSON(http.StatusBadRequest, object{{"message", "callback must be the name of a function."}, {"errorCode", "400"}})
			return
		}
		text, _ := json.Marshal(r.fields) // Text always encodes.
		c.Data(r.status, "application/javascript; charset=utf-8", []byte(callback+"("+string(text)+")"))
	default:
		c.Data(r.status, "text/plain; charset=utf-8", []byte(r.simple))
	}
}
