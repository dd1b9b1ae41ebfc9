@echo off
rem Double-click this file to start Preroll on Windows. Any arguments go to run.py.
setlocal DisableDelayedExpansion
title Preroll
set "code=1"

rem Explorer unpacks only this file from a zip. WinRAR and 7-Zip may unpack everything, and delete it afterwards.
set "here=%~dp0"
if not exist "%here%run.py" goto not_extracted
if not "%here:\Temp\Rar$=%"=="%here%" goto not_extracted
if not "%here:\Temp\7z=%"=="%here%" goto not_extracted
pushd "%here%.."
if errorlevel 1 goto failed

rem Try each name, because "python" may be too old, or only a shortcut to the Microsoft Store.
rem Each runs in its own cmd, because it can also be a batch file, which would not return here.
set "python="
for %%P in (py python python3) do if not defined python call :try %%P
if not defined python goto no_python

"%ComSpec%" /d /c %python% scripts\run.py %*
set "code=%errorlevel%"
if "%code%"=="0" exit /b 0
goto failed

:try
"%ComSpec%" /d /c %1 -c "import sys; sys.exit(42 if sys.version_info >= (3, 11) else 1)" <nul >nul 2>nul
if "%errorlevel%"=="42" set "python=%1"
exit /b

:not_extracted
echo Preroll cannot run from inside a zip file, or without the rest of its folder.
echo Right-click the zip file and choose Extract All. Then open the new folder, and double-click this file in scripts.
echo To start Preroll from your desktop, make a shortcut to this file instead of a copy.
goto failed

:no_python
echo Preroll needs Python 3.11 or later, and did not find it on this PC.
echo Install it from https://www.python.org/downloads/ and then double-click this file again.

:failed
echo.
echo Preroll is not running. The lines above say why.
pause
exit /b %code%
