"""The sheet that asks what is wrong with each verb, and gives each system a rate of errors."""
