package main

type collectorFlags struct{}
