"""What a key sets off that takes questions or another screen. Each may raise UpgradePlanError."""
