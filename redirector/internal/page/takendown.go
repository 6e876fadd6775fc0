package page

import "net/http"

// TakenDown is the page of a link that the admin has stopped. It has the status of an unknown link.
var TakenDown = Kind{status: http.StatusNotFound, name: "taken_down"}
