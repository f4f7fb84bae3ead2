"""Opens, locks and migrates the warehouse file. It never builds."""
