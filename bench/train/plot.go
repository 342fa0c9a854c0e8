package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
)

// The plot's square, in pixels.
const (
	plotLeft, plotTop, plotSide = 64, 52, 400
	// minClaims is the fewest claims for which a bin is drawn.
	minClaims = 20
)

// plotColours can be told apart with any kind of colour blindness (Okabe and Ito).
var plotColours = []string{"#d55e00", "#0072b2", "#009e73"}

func plotX(p float64) float64 { return plotLeft + p*plotSide }
func plotY(p float64) float64 { return plotTop + (1-p)*plotSide }

// plot draws a reliability diagram as SVG.
func plot(curves []curve) []byte {
	var svg bytes.Buffer
	element := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	element(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 492 530" width="492" height="530" font-family="sans-serif" font-size="13" fill="#222">`)
	element(`<title>Stated probability against observed frequency</title>`)
	element(`<rect width="492" height="530" fill="#fff"/>`)
	element(`<text x="%g" y="28" text-anchor="middle" font-size="15" font-weight="bold">Calibration on repositories never trained on</text>`, plotX(0.5))
	for tenth := 0; tenth <= 10; tenth += 2 {
		p := float64(tenth) / 10
		element(`<path d="M%g %gV%gM%g %gH%g" stroke="#e4e4e4"/>`, plotX(p), plotY(0), plotY(1), plotX(0), plotY(p), plotX(1))
		element(`<text x="%g" y="%g" text-anchor="middle">%.1f</text>`, plotX(p), plotY(0)+20, p)
		element(`<text x="%g" y="%g" text-anchor="end">%.1f</text>`, plotX(0)-12, plotY(p)+4, p)
	}
	element(`<path d="M%g %gL%g %g" stroke="#777" stroke-dasharray="5 4"/>`, plotX(0), plotY(0), plotX(1), plotY(1))
	element(`<text x="%g" y="%g" text-anchor="middle">Stated probability</text>`, plotX(0.5), plotY(0)+42)
	element(`<text transform="translate(20 %g) rotate(-90)" text-anchor="middle">Share that did change</text>`, plotY(0.5))
	element(`<text x="%g" y="%g" text-anchor="middle" font-size="11" fill="#666">The dashed line is perfect. A larger dot holds more claims.</text>`, plotX(0.5), plotY(0)+64)
	for i, c := range curves {
		colour, points := plotColours[i%len(plotColours)], ""
		for _, bin := range c.bins {
			if bin.Claims >= minClaims {
				x, y := plotX(bin.Claimed), plotY(bin.Observed)
				points += fmt.Sprintf("%.1f,%.1f ", x, y)
				element(`<circle cx="%.1f" cy="%.1f" r="%.1f" fill="%s" fill-opacity="0.8"/>`, x, y, 1.5*math.Log10(float64(bin.Claims)), colour)
			}
		}
		element(`<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>`, points, colour)
		y := plotY(1) + 22 + 20*float64(i)
		element(`<path d="M%g %gh22" stroke="%s" stroke-width="3"/>`, plotX(0)+12, y-4, colour)
		element(`<text x="%g" y="%g">%s</text>`, plotX(0)+42, y, html.EscapeString(c.name))
	}
	element(`</svg>`)
	return svg.Bytes()
}
