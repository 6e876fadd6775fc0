package main

type redirectorFlags struct{}
